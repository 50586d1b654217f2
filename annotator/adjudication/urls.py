from django.urls import path

from annotator.web.named_views import views_in

_PAGES, _API = "p/<slug>/adjudication/", "api/projects/<slug>/adjudication/"

view = views_in("annotator.adjudication")
app_name = "adjudication"
urlpatterns = [
    path(_PAGES, view("pages.queue_page"), name="queue"),
    path(f"{_PAGES}next/", view("pages.next_page"), name="next"),
    path(f"{_PAGES}<int:pk>/", view("pages.review_page"), name="review"),
    path(f"{_PAGES}policy/", view("pages.set_policy"), name="policy"),
    path(f"{_PAGES}finish-settled/", view("pages.finish_settled"), name="finish_settled"),
    path(f"{_PAGES}rules/", view("pages.rules_page"), name="rules"),
    path(f"{_PAGES}rules/jobs/<int:pk>/", view("pages.rules_page"), name="rule_job"),
    path(f"{_PAGES}rules/<int:pk>/undo/", view("pages.undo_rule"), name="undo_rule"),
    path(_API, view("api.ProgressView"), name="api_progress"),
    path(f"{_API}reviews/", view("api.QueueView"), name="api_queue"),
    path(f"{_API}reviews/<int:pk>/", view("api.ReviewView"), name="api_review"),
    path(f"{_API}reviews/<int:pk>/decisions/", view("api.DecisionsView"), name="api_decisions"),
    path(f"{_API}reviews/<int:pk>/finish/", view("api.FinishView"), name="api_finish"),
    path(f"{_API}reviews/<int:pk>/reopen/", view("api.ReopenView"), name="api_reopen"),
    path(f"{_API}reviews/<int:pk>/second-pass/", view("api.SecondPassView"), name="api_second_pass"),
    path(f"{_API}reviews/<int:pk>/claim/", view("api.ClaimView"), name="api_claim"),
    path(f"{_API}finish-settled/", view("api.FinishSettledView"), name="api_finish_settled"),
    path(f"{_API}rules/", view("api.RulesView"), name="api_rules"),
    path(f"{_API}rules/<int:pk>/undo/", view("api.UndoRuleView"), name="api_undo_rule"),
]
