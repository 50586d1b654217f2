from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.schemes")
app_name = "schemes"
urlpatterns = [
    path("p/<slug>/guidelines/", view("views.guidelines"), name="guidelines"),
    path("p/<slug>/guidelines/edit/", view("views.edit_guidelines"), name="edit_guidelines"),
    path("p/<slug>/scheme/", view("views.scheme_page"), name="scheme"),
    path("p/<slug>/scheme/attribute/", view("views.part_page"), {"kind": "attribute"}, name="attribute"),
    path("p/<slug>/scheme/link/", view("views.part_page"), {"kind": "link"}, name="link"),
    path("p/<slug>/scheme/type/", view("views.part_page"), {"kind": "type"}, name="type"),
    path("p/<slug>/scheme/keys/", view("views.keys_page"), name="keys"),
    path("p/<slug>/scheme/templates/", view("views.templates_page"), name="templates"),
    path("p/<slug>/scheme/source/", view("views.source_page"), name="source"),
    path("api/projects/<slug>/guidelines/", view("api.GuidelinesView"), name="api_guidelines"),
    path("api/projects/<slug>/scheme/", view("api.SchemeView"), name="api_scheme"),
    path("api/projects/<slug>/scheme.toml", view("api.SchemeFileView"), name="api_scheme_file"),
]
