"""Tests through real parts, against loopback stand-ins for the model and the web."""
