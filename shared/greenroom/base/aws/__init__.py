"""Adapters for AWS: the only package that imports botocore."""
