from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.editor")
app_name = "editor"
urlpatterns = [
    path("api/projects/<slug>/sets/<int:pk>/edits/", view("api.EditsView"), name="api_edits"),
    path("api/projects/<slug>/sets/<int:pk>/", view("api.SetView"), name="api_set"),
    path("api/projects/<slug>/sets/<int:pk>/finish/", view("api.FinishView"), name="api_finish"),
    path("api/projects/<slug>/sets/<int:pk>/reopen/", view("api.ReopenView"), name="api_reopen"),
    path("api/projects/<slug>/sets/next/", view("api.NextView"), name="api_next"),
    path("api/projects/<slug>/sets/choices/", view("api.ChoicesView"), name="api_choices"),
    path("api/projects/<slug>/sets/", view("api.OwnReviewsView"), name="api_reviews"),
    path("api/outboxes/", view("api.OutboxesView"), name="api_outboxes"),
    path("api/me/guide/", view("guide.GuideView"), name="api_guide"),
    path("p/<slug>/annotate/reviews/", view("pages.reviews"), name="reviews"),
    path("p/<slug>/annotate/", view("pages.continue_work"), name="continue"),
    path("p/<slug>/annotate/<int:pk>/", view("pages.set_page"), name="set"),
    path("p/<slug>/annotate/guidelines/", view("pages.guidelines"), name="guidelines"),
]
