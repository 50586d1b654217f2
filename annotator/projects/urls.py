from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.projects")
app_name = "projects"
urlpatterns = [
    path("", view("views.home"), name="home"),
    path("sample/", view("views.open_sample"), name="sample"),
    path("p/<slug>/settings/", view("views.settings"), name="settings"),
    path("p/<slug>/settings/delete/", view("views.delete"), name="delete"),
    path("p/<slug>/reviews/", view("review_pages.reviews"), name="reviews"),
    path("p/<slug>/reviews/<int:pk>/", view("review_pages.review"), name="review"),
    path("p/<slug>/reviews/<int:pk>/details/", view("details_page.review_details"), name="details"),
    path("api/", view("api_docs.page"), name="api_docs"),
    path("api/schema/", view("api_docs.schema"), name="api_schema"),
    path("api/sample/", view("api.SampleView"), name="api_sample"),
    path("api/projects/", view("api.ProjectsView"), name="api_projects"),
    path("api/projects/<slug>/", view("api.ProjectView"), name="api_project"),
    path("api/projects/<slug>/reviews/", view("review_api.ReviewsView"), name="api_reviews"),
    path("api/projects/<slug>/reviews/<int:pk>/", view("review_api.ReviewView"), name="api_review"),
]
