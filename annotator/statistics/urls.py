from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.statistics")
app_name = "statistics"
urlpatterns = [
    path("p/<slug>/statistics/", view("views.sizes"), name="page"),
    path("p/<slug>/statistics/labels/", view("views.labels"), name="labels"),
    path("p/<slug>/statistics/categories/", view("views.categories"), name="categories"),
    path("p/<slug>/statistics/targets/", view("views.targets"), name="targets"),
    path("p/<slug>/statistics/targets/quotations/", view("views.quotations"), name="quotations"),
    path("api/projects/<slug>/statistics/", view("api.TotalsView"), name="api_totals"),
    path("api/projects/<slug>/statistics/sizes/", view("api.SizesView"), name="api_sizes"),
    path("api/projects/<slug>/statistics/sizes.<kind>", view("api.SizesTableView"), name="api_sizes_table"),
    path("api/projects/<slug>/statistics/targets/", view("api.TargetsView"), name="api_targets"),
    path("api/projects/<slug>/statistics/collection/", view("api.CollectionView"), name="api_collection"),
    path("api/projects/<slug>/statistics/features/", view("api.FeaturesView"), name="api_features"),
    path("api/projects/<slug>/statistics/features.<kind>", view("api.FeaturesTableView"), name="api_features_table"),
    path("api/projects/<slug>/statistics/quotations/", view("api.QuotationsView"), name="api_quotations"),
]
