"""The page for signing in. It is the first that a server shows, so it imports little."""

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpResponse

from annotator.accounts import throttle
from annotator.people.forms import SignInForm


class SignInView(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return throttle.remember_browser(self.request, super().form_valid(form))
