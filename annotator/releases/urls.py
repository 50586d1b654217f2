from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.releases")
app_name = "releases"
urlpatterns = [
    path("p/<slug>/releases/", view("views.releases"), name="list"),
    path("p/<slug>/releases/<int:pk>/delete/", view("views.delete"), name="delete"),
    path("api/projects/<slug>/releases/", view("api.ReleasesView"), name="api_releases"),
    path("api/projects/<slug>/releases/<int:pk>/", view("api.ReleaseView"), name="api_release"),
    path("api/projects/<slug>/releases/<int:pk>/file/", view("api.ReleaseFileView"), name="api_file"),
]
