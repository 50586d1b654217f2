from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.dashboard")
app_name = "dashboard"
urlpatterns = [
    path("p/<slug>/", view("pages.overview"), name="overview"),
    path("api/projects/<slug>/progress/", view("api.ProgressView"), name="api_progress"),
    path("api/projects/<slug>/progress/own/", view("api.WorkloadView"), name="api_workload"),
    path("p/<slug>/people/work/", view("people_pages.people_page"), name="people"),
    path("p/<slug>/people/work/reviews/", view("people_pages.person_page"), name="person"),
    path("api/projects/<slug>/annotators/", view("people_api.PeopleView"), name="api_people"),
    path("api/projects/<slug>/annotators/reviews/", view("people_api.PersonView"), name="api_person"),
    path("api/projects/<slug>/annotators/aside/", view("people_api.AsideView"), name="api_aside"),
]
