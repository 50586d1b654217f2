from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.sentences")
app_name = "sentences"
_API = "api/projects/<slug>/reviews/<int:pk>/sentences/"
urlpatterns = [
    path("p/<slug>/reviews/<int:pk>/sentences/", view("views.review_page"), name="review"),
    path(_API, view("api.SentencesView"), name="api_sentences"),
    path(f"{_API}<int:sentence>/split/", view("api.SplitView"), name="api_split"),
    path(f"{_API}<int:sentence>/merge/", view("api.MergeView"), name="api_merge"),
]
