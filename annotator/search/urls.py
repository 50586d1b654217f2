from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.search")
app_name = "search"
urlpatterns = [
    path("p/<slug>/search/", view("views.search"), name="search"),
    path("p/<slug>/search/consistency/", view("views.consistency"), name="consistency"),
    path("p/<slug>/search/problems/", view("views.listing"), {"level": "problem"}, name="problems"),
    path("p/<slug>/search/notes/", view("views.listing"), {"level": "note"}, name="notes"),
    path("api/projects/<slug>/search/", view("api.SearchView"), name="api_search"),
    path("api/projects/<slug>/search.<kind>", view("api.SearchTableView"), name="api_search_table"),
    path("api/projects/<slug>/consistency/", view("api.ConsistencyView"), name="api_consistency"),
    path("api/projects/<slug>/problems/", view("api.ProblemsView"), name="api_problems"),
    path("api/projects/<slug>/problems.<kind>", view("api.ProblemsTableView"), name="api_problems_table"),
    path("api/projects/<slug>/notes/", view("api.NotesView"), name="api_notes"),
    path("api/projects/<slug>/notes.<kind>", view("api.NotesTableView"), name="api_notes_table"),
]
