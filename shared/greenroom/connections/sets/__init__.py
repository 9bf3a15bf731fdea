"""Change sets: several connected writes that are proposed, reviewed and sent as one."""
