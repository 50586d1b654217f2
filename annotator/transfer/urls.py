from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.transfer")
app_name = "transfer"
urlpatterns = [
    path("p/<slug>/import/", view("views.import_page"), name="import"),
    path("p/<slug>/import/<int:pk>/", view("views.import_job"), name="import_job"),
    path("p/<slug>/export/", view("views.export_page"), name="export"),
    path("p/<slug>/export/<int:pk>/", view("views.export_job"), name="export_job"),
    path("api/projects/<slug>/imports/", view("api.ImportsView"), name="api_imports"),
    path("api/projects/<slug>/imports/receipts/", view("api.ReceiptsView"), name="api_receipts"),
    path("api/projects/<slug>/imports/<int:pk>/", view("api.ImportView"), name="api_import"),
    path("api/projects/<slug>/exports/", view("api.ExportsView"), name="api_exports"),
    path("api/projects/<slug>/download/", view("api.DownloadView"), name="api_download"),
]
