"""A team's own repository, which depends on Greenroom: making it, and building it for AWS."""
