from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.assignment")
app_name = "assignment"
urlpatterns = [
    path("p/<slug>/start/", view("pages.start_alone"), name="start"),
    path("p/<slug>/work/", view("pages.page"), name="page"),
    path("p/<slug>/work/open-early/", view("pages.open_early"), name="open_early"),
    path("p/<slug>/work/open/", view("pages.open_round"), name="open"),
    path("p/<slug>/work/close/", view("pages.close_round"), name="close"),
    path("p/<slug>/work/undo/", view("pages.undo_round"), name="undo_round"),
    path("p/<slug>/work/hand-over/", view("pages.hand_over"), name="hand_over"),
    path("p/<slug>/assignments/<int:pk>/", view("pages.change_assignment"), name="change_assignment"),
    path("api/projects/<slug>/reviews/<int:pk>/assign/", view("api.ReviewAssignmentsView"), name="api_assign"),
    path("api/projects/<slug>/assignments/<int:pk>/", view("api.WithdrawView"), name="api_withdraw"),
    path("api/projects/<slug>/assignments/<int:pk>/move/", view("api.ReassignView"), name="api_reassign"),
    path("api/projects/<slug>/assignments/hand-over/", view("api.HandOverView"), name="api_hand_over"),
    path("api/projects/<slug>/rounds/", view("api.RoundsView"), name="api_rounds"),
    path("api/projects/<slug>/rounds/open-early/", view("api.OpenEarlyView"), name="api_open_early"),
    path("api/projects/<slug>/rounds/open/", view("api.OpenRoundsView"), name="api_open"),
    path("api/projects/<slug>/rounds/close/", view("api.CloseRoundView"), name="api_close"),
    path("api/projects/<slug>/rounds/undo/", view("api.UndoRoundView"), name="api_undo_round"),
]
