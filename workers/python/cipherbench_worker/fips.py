"""Whether `cryptography` may use only the algorithms of a FIPS provider."""

import sys


def is_in_fips_mode() -> bool:
    """False before the library is loaded. It has no public call that tells."""
    openssl = sys.modules.get("cryptography.hazmat.backends.openssl")
    return bool(openssl and getattr(openssl.backend, "_fips_enabled", False))
