"""Who is signed in."""

from components import sign_in
from components.server import deployment
from components.text import empty_state

if deployment().signs_in:
    sign_in.account()
else:
    empty_state("Sign-in is off", "This desk has no accounts.")
