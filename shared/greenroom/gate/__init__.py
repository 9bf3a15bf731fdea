"""The gate: every call's path from arguments to one commit. It knows no pack.

Start at `gate.py` for the entrances, `calls/writes.py` for a write's steps, and
`proposals/transaction.py` for the commit that holds a change together with its proposal, audit
rows and counters.
"""
