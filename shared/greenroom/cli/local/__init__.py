"""The local run: the deployed handlers, on an emulator of AWS."""
