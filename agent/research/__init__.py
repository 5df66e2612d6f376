"""How a run works. Start at `schedule.py`."""
