from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.suggestions")
app_name = "suggestions"
urlpatterns = [
    path("p/<slug>/suggestions/", view("views.settings_page"), name="settings"),
    path("p/<slug>/suggestions/train/", view("views.train"), name="train"),
    path("p/<slug>/suggestions/rest/", view("views.label_rest"), name="rest"),
    path("p/<slug>/lexicon/", view("views.lexicon_page"), name="lexicon"),
    path("p/<slug>/lexicon/gold/", view("views.comparison_page"), name="comparison"),
    path("api/projects/<slug>/suggestions/", view("api.SuggesterView"), name="api_suggester"),
    path("api/projects/<slug>/suggestions/train/", view("api.TrainingView"), name="api_train"),
    path("api/projects/<slug>/suggestions/rest/", view("api.RestView"), name="api_rest"),
    path("api/projects/<slug>/predictions/", view("api.PredictionsView"), name="api_predictions"),
    path("api/projects/<slug>/sets/<int:pk>/suggestions/", view("api.OffersView"), name="api_set"),
    path("api/projects/<slug>/lexicon/", view("api.TermsView"), name="api_terms"),
    path("api/projects/<slug>/lexicon/gold/", view("api.ComparisonView"), name="api_comparison"),
]
