"""Shows a Refusal on a page to whoever caused it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRefresh

from corpus.errors import Refusal, Unconfirmed


class RefusalMiddleware(MiddlewareMixin):
    """After a refused action, returns to the page that it came from with the reason. Forms catch their own."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        back = request.headers.get("Referer", "")
        if not url_has_allowed_host_and_scheme(back, request.get_host()):
            back = ""
        if isinstance(error, Unconfirmed):
            return _ask(request, str(error), back)
        if request.method == "POST" and back:
            messages.error(request, str(error))
            return HttpResponseClientRefresh() if "HX-Request" in request.headers else redirect(back)
        return render(request, "400.html", {"exception": str(error)}, status=400)


def _ask(request: HttpRequest, question: str, back: str) -> HttpResponse:
    """A page that sends the same form again, with `confirm`."""
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name != "csrfmiddlewaretoken"]
    return render(request, "web/confirm.html", {"question": question, "sent": sent, "back": back})
