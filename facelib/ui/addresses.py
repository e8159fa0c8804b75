"""The addresses that the app may listen on."""

LOOPBACK = ("127.0.0.1", "localhost", "::1")
"""Only this machine can reach these."""
EVERY_INTERFACE = ("0.0.0.0", "::")
