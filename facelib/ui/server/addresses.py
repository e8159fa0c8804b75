"""The addresses that the app may listen on."""

LOOPBACK = ("127.0.0.1", "localhost", "::1")
"""Only this machine can reach these."""
EVERY_INTERFACE = ("0.0.0.0", "::")


def keep_offline() -> None:
    """Streamlit would ask a web service for this machine's address when a page from elsewhere knocks."""
    from streamlit import net_util

    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
