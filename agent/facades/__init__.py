"""The groups of `Desk`: `desk.runs`, `desk.memory` and so on."""
