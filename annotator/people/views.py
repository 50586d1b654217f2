"""The pages for a project's people, one's own account, and the owner's list of accounts."""

from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.accounts import authentication, invitations, members, ownership
from annotator.accounts.models import Member, Role, User
from annotator.people.forms import InvitationForm, PasswordForm, TokenForm
from annotator.web.access import project_page, signed_in
from corpus.errors import Refusal

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
SECRET = "secret"  # the session key that carries a new link or token to the one page that shows it


@never_cache
@project_page(Role.LEAD)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        form = InvitationForm(request.POST)
        if not form.is_valid():
            raise Refusal("An invitation needs a name, of at most 200 characters, and a role.")
        with transaction.atomic():
            _show_member_link(request, member, members.add(project, **form.cleaned_data))
        return redirect("accounts:people", project.slug)
    rows = project.members.select_related("user").order_by("-active", "name")
    invited = invitations.invited_until(project)
    context = {
        "rows": [(row, row.pk in invited, invited.get(row.pk)) for row in rows],
        "imported": Paginator(members.imported_names(project), 50).get_page(request.GET.get("page")),
        "roles": Role.choices,
        "secret": request.session.pop(SECRET, None),
    }
    return render(request, "accounts/people.html", context)


@require_POST
@project_page(Role.LEAD)
def change_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    other = get_object_or_404(member.project.members, pk=pk)
    action, role = request.POST.get("action"), request.POST.get("role")
    if action == "link":
        _show_member_link(request, member, other)
    elif action == "remove":
        members.remove(other)
        messages.success(request, f"{other.name} can no longer enter this project. Their work is kept.")
    elif action == "restore":
        members.change(other, active=True)
        messages.success(request, f"{other.name} is back in the project.")
    elif role in Role.values:
        members.change(other, role=role)
        messages.success(request, f"{other.name} is now {'a' if role == Role.LEAD else 'an'} {role}.")
    else:
        raise Refusal("Choose a role or an action.")
    if not members.leads(member.project).filter(pk=member.pk).exists():
        return redirect("projects:home")
    return redirect("accounts:people", member.project.slug)


@never_cache
@login_required
def profile(request: HttpRequest) -> HttpResponse:
    user, action = signed_in(request), request.POST.get("action")
    password = PasswordForm(user, request.POST if action == "password" else None)
    token = TokenForm(request.POST if action == "token" else None)
    if password.is_valid():
        invitations.save_password(password.save(commit=False))
        update_session_auth_hash(request, user)
        messages.success(request, "Your new password is set. Your other sessions and your API tokens have ended.")
    elif token.is_valid():
        _, secret = authentication.create_token(user, token.cleaned_data["name"])
        request.session[SECRET] = {"title": "Your new token", "value": secret, "advice": "Keep it like a password."}
    else:
        context = {"password": password, "token": token, "tokens": user.tokens.order_by("pk")}
        return render(request, "accounts/profile.html", context | {"secret": request.session.pop(SECRET, None)})
    return redirect("accounts:profile")


@require_POST
@login_required
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(signed_in(request).tokens, pk=pk).delete()
    messages.success(request, "The token is revoked.")
    return redirect("accounts:profile")


@never_cache
@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    page = Paginator(ownership.accounts(signed_in(request)), 100).get_page(request.GET.get("page"))
    return render(request, "accounts/accounts.html", {"page": page, "secret": request.session.pop(SECRET, None)})


@require_POST
@login_required
def change_account(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(ownership.accounts(signed_in(request)), pk=pk)
    if request.POST.get("action") == "delete":
        ownership.delete_account(user)
        messages.success(request, f"The account {user.username} is deleted. Its work is kept.")
    else:
        _show_reset_link(request, user)
    return redirect("accounts:accounts")


def _show_member_link(request: HttpRequest, lead: Member, member: Member) -> None:
    if member.user:
        _show_reset_link(request, member.user)
    else:
        path = invitations.invitation_link(lead, member)
        _show_link(request, f"Invitation for {member.name}", path, f"{invitations.INVITATION_LIFE.days} days")


def _show_reset_link(request: HttpRequest, user: User) -> None:
    _show_link(
        request, f"Password reset for {user.username}", invitations.reset_link(signed_in(request), user), "a day"
    )


def _show_link(request: HttpRequest, title: str, path: str, life: str) -> None:
    url = request.build_absolute_uri(path)
    request.session[SECRET] = {
        "title": title,
        "value": url,
        "advice": f"Send them this link yourself. It works once, within {life}.",
        "local": urlsplit(url).hostname in LOCAL_HOSTS,
    }
