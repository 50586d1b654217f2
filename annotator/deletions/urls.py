from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.deletions")
app_name = "deletions"
urlpatterns = [
    path("p/<slug>/reviews/deletions/", view("pages.propose"), name="propose"),
    path("p/<slug>/reviews/deletions/<int:pk>/", view("pages.deletion"), name="deletion"),
    path("api/projects/<slug>/deletions/", view("api.DeletionsView"), name="api_deletions"),
    path("api/projects/<slug>/deletions/<int:pk>/", view("api.DeletionView"), name="api_deletion"),
]
