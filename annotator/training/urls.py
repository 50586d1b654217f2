from django.urls import path

from annotator.web.named_views import views_in

_PAGES, _API = "p/<slug>/training/", "api/projects/<slug>/training/"

view = views_in("annotator.training")
app_name = "training"
urlpatterns = [
    path(_PAGES, view("pages.list_page"), name="list"),
    path(f"{_PAGES}mark/", view("pages.mark"), name="mark"),
    path(f"{_PAGES}pass-mark/", view("pages.pass_mark"), name="pass_mark"),
    path(f"{_PAGES}<int:pk>/", view("pages.review_page"), name="review"),
    path(f"{_PAGES}<int:pk>/comment/", view("pages.comment"), name="comment"),
    path(f"{_PAGES}<int:pk>/unmark/", view("pages.unmark"), name="unmark"),
    path(f"{_API}reviews/", view("api.ReviewsView"), name="api_reviews"),
    path(f"{_API}reviews/<int:pk>/", view("api.ReviewView"), name="api_review"),
    path(f"{_API}reviews/<int:pk>/comments/", view("api.CommentsView"), name="api_comments"),
    path(f"{_API}trainees/", view("api.TraineesView"), name="api_trainees"),
]
