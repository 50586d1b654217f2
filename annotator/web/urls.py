from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.web")
app_name = "web"
urlpatterns = [
    path("p/<slug>/jobs/<int:pk>/", view("jobs.job_page"), name="job"),
    path("p/<slug>/jobs/<int:pk>/cancel/", view("jobs.cancel_job"), name="cancel_job"),
    path("api/projects/<slug>/jobs/<int:pk>/", view("jobs.JobView"), name="api_job"),
    path("api/projects/<slug>/jobs/<int:pk>/file/", view("jobs.JobFileView"), name="api_job_file"),
]
