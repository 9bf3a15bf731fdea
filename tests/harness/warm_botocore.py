"""Lets botocore's sessions share what each would work out again, which took most of a test's time.

Every test still has its own session and clients, so that its event hooks reach no other test.
"""

import os
from functools import cache

import botocore.hooks
import botocore.httpsession
import botocore.regions
import botocore.retryhandler
import botocore.session
import botocore.translate
from botocore.client import ClientCreator
from botocore.endpoint import EndpointCreator
from botocore.errorfactory import ClientExceptionsFactory

_PROXY_VARIABLES = [f"{each}_proxy" for each in ("http", "https", "all", "no")]
_PROXY_VARIABLES += [each.upper() for each in _PROXY_VARIABLES]


def _shared(function, key):
    results = {}

    def recall(*args, **options):
        name = key(*args, **options)
        if name not in results:
            results[name] = function(*args, **options)
        return results[name]

    return recall


def _share(owner, name, key):
    setattr(owner, name, _shared(getattr(owner, name), key))


def install():
    botocore.session.create_loader = cache(botocore.session.create_loader)
    _share(botocore.hooks.EventAliaser, "_alias_event_name", lambda _, event: event)
    _share(botocore.hooks, "accepts_kwargs", lambda hook: getattr(hook, "__code__", hook))
    # No test's client speaks TLS, but each would prepare to.
    _share(botocore.httpsession, "create_urllib3_context", lambda: None)
    # The layer's tests load trimmed models, so the loader is part of the key.
    _share(ClientCreator, "_load_service_model", lambda self, *name: (self._loader, *name))
    _share(ClientCreator, "_create_client_class", lambda _, name, model: model)
    _share(ClientExceptionsFactory, "create_client_exceptions", lambda _, model: model)
    _share(botocore.regions, "EndpointProvider", lambda ruleset_data, **_: id(ruleset_data))
    _share(botocore.translate, "build_retry_config", lambda name, *rest: (name, repr(rest[-1])))
    _share(botocore.retryhandler, "create_retry_handler", lambda *given: repr(given))
    _share(
        EndpointCreator,
        "_get_proxies",
        lambda _, url: (url, *map(os.environ.get, _PROXY_VARIABLES)),
    )
