from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.reports")
app_name = "reports"
urlpatterns = [
    path("p/<slug>/agreement/", view("views.report_list"), name="list"),
    path("p/<slug>/agreement/curve/", view("views.curve_page"), name="curve"),
    path("p/<slug>/agreement/jobs/<int:pk>/", view("views.report_job"), name="job"),
    path("p/<slug>/agreement/<int:pk>/", view("views.report_page"), name="report"),
    path("p/<slug>/agreement/<int:pk>/disagreements/", view("views.disagreements_page"), name="disagreements"),
    path("p/<slug>/agreement/<int:pk>/renew/", view("views.renew_report"), name="renew"),
    path("p/<slug>/agreement/<int:pk>/delete/", view("views.delete_report"), name="delete"),
    path("api/projects/<slug>/reports/", view("api.ReportsView"), name="api_reports"),
    path("api/projects/<slug>/reports/curve/", view("api.CurveView"), name="api_curve"),
    path("api/projects/<slug>/reports/<int:pk>/", view("api.ReportView"), name="api_report"),
    path("api/projects/<slug>/reports/<int:pk>/download/<kind>/", view("api.DownloadView"), name="api_download"),
    path(
        "api/projects/<slug>/reports/<int:pk>/disagreements/", view("api.DisagreementsView"), name="api_disagreements"
    ),
]
