from django.contrib.auth.views import LogoutView
from django.urls import path

from annotator.web.named_views import views_in

view = views_in("annotator.people")
app_name = "accounts"
urlpatterns = [
    path("sign-in/", view("sign_in_page.SignInView"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("link/<secret>/", view("join_page.link_page"), name="link"),
    path("join/<secret>/", view("join_link_pages.join"), name="join"),
    path("profile/", view("views.profile"), name="profile"),
    path("profile/tokens/<int:pk>/revoke/", view("views.revoke_token"), name="revoke_token"),
    path("accounts/", view("views.accounts"), name="accounts"),
    path("accounts/<int:pk>/", view("views.change_account"), name="change_account"),
    path("p/<slug>/people/", view("views.people"), name="people"),
    path("p/<slug>/people/<int:pk>/", view("views.change_member"), name="change_member"),
    path("p/<slug>/people/links/", view("join_link_pages.links"), name="join_links"),
    path("p/<slug>/people/links/<int:pk>/revoke/", view("join_link_pages.revoke"), name="revoke_join_link"),
    path("api/join/<secret>/", view("join_link_api.JoinView"), name="api_join"),
    path("api/projects/<slug>/join-links/", view("join_link_api.JoinLinksView"), name="api_join_links"),
    path("api/projects/<slug>/join-links/<int:pk>/", view("join_link_api.OneJoinLinkView"), name="api_join_link"),
    path("api/projects/<slug>/participants/", view("join_link_api.ParticipantsView"), name="api_participants"),
    path("api/me/", view("api.MeView"), name="api_me"),
    path("api/tokens/", view("api.TokensView"), name="api_tokens"),
    path("api/tokens/<int:pk>/", view("api.OneTokenView"), name="api_token"),
    path("api/accounts/", view("api.AccountsView"), name="api_accounts"),
    path("api/accounts/<int:pk>/", view("api.OneAccountView"), name="api_account"),
    path("api/accounts/<int:pk>/link/", view("api.AccountLinkView"), name="api_account_link"),
    path("api/projects/<slug>/members/", view("api.MembersView"), name="api_members"),
    path("api/projects/<slug>/members/imported/", view("api.ImportedNamesView"), name="api_imported_names"),
    path("api/projects/<slug>/members/<int:pk>/", view("api.OneMemberView"), name="api_member"),
    path("api/projects/<slug>/members/<int:pk>/link/", view("api.MemberLinkView"), name="api_member_link"),
]
