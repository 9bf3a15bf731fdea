"""A Django REST framework app, described by drf-spectacular. Its arguments are a folder and a port.

It has models and the framework's stock views, so the framework decides what each write does.
"""

import sys
from pathlib import Path

import django
from django.conf import settings

folder, port = sys.argv[1:]
settings.configure(
    SECRET_KEY="made-up",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["rest_framework", "drf_spectacular"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "db")}},
    REST_FRAMEWORK={
        "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
        "DEFAULT_AUTHENTICATION_CLASSES": [],
        "UNAUTHENTICATED_USER": None,
    },
)
django.setup()


def routes():
    # These modules read the settings as they are imported.
    from django.db import connection, models
    from django.urls import path
    from drf_spectacular.views import SpectacularJSONAPIView
    from rest_framework import routers, serializers, viewsets

    class Record(models.Model):
        name = models.CharField(max_length=100)
        notes = models.TextField(blank=True, default="")
        updated_at = models.DateTimeField(auto_now=True)

        class Meta:
            abstract = True
            app_label = "billing"

    class Customer(Record):
        email = models.EmailField(null=True, blank=True)
        active = models.BooleanField(default=True)

    class Invoice(Record):
        amount = models.IntegerField()
        tags = models.JSONField(default=list)
        address = models.JSONField(default=dict)

    class Product(Record):
        price = models.DecimalField(max_digits=8, decimal_places=2)

    router = routers.SimpleRouter()
    for model in Customer, Invoice, Product:
        with connection.schema_editor() as editor:
            editor.create_model(model)
        name, meta = model.__name__, type("Meta", (), {"model": model, "fields": "__all__"})
        serializer = type(f"{name}Serializer", (serializers.ModelSerializer,), {"Meta": meta})
        view = {"queryset": model.objects.all(), "serializer_class": serializer}
        router.register(f"{name.lower()}s", type(name, (viewsets.ModelViewSet,), view))
    return [*router.urls, path("schema/", SpectacularJSONAPIView.as_view())]


urlpatterns = routes()

if __name__ == "__main__":
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application

    run("127.0.0.1", int(port), get_wsgi_application(), threading=True)
