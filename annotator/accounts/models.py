from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from corpus.models import Project
from corpus.structure import MAX_NAME_LENGTH

PARTICIPANT = "participant-"  # begins the name of someone who came with an id from a crowd platform


class User(AbstractUser):
    """`is_superuser` marks the installation's owner, who looks after accounts and projects that have no lead."""

    guided = models.JSONField(default=list, blank=True)  # the parts of the editor's guide that they have had

    @property
    def is_participant(self) -> bool:
        """Whether a join link made this account from a platform's id, and only its session opens it."""
        by_link = self.memberships.filter(participant__isnull=False)
        return self.username.startswith(PARTICIPANT) and not self.has_usable_password() and by_link.exists()

    @property
    def may_create_projects(self) -> bool:
        return self.is_superuser or self.memberships.filter(active=True, role=Role.LEAD).exists()


class Role(models.TextChoices):
    """In rising order: each role may do all that those before it may."""

    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    LEAD = "lead"


_RANKS = {role: rank for rank, role in enumerate(Role.values)}


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="memberships")  # empty until they join
    # The `by` of their annotation sets. Whoever holds a name holds its work, so only a lead gives one that has any.
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    role = models.CharField(max_length=12, choices=Role.choices, default=Role.ANNOTATOR)
    active = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="member_name"),
            models.UniqueConstraint(fields=["project", "user"], name="member_user"),
        ]

    def may(self, role: Role) -> bool:
        return _RANKS[self.role] >= _RANKS[role]

    @property
    def leads(self) -> bool:
        return self.may(Role.LEAD)

    @property
    def adjudicates(self) -> bool:
        return self.may(Role.ADJUDICATOR)

    @property
    def works_alone(self) -> bool:
        return not self.project.members.filter(active=True).exclude(pk=self.pk).exists()


class OneTimeLink(models.Model):
    """An invitation to become `member`, a password reset for `user`, or, with neither, the owner's first link."""

    digest = models.CharField(max_length=64, unique=True)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="links")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")  # empty if made in the terminal
    expires = models.DateTimeField()


class Token(models.Model):
    """A personal API token. It can do what its user can."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    used = models.DateTimeField(null=True)


class SignInAttempt(models.Model):
    """Kept in the database, so that all web processes count together."""

    digest = models.CharField(max_length=64, db_index=True)  # of the name, which is sometimes a mistyped password
    at = models.DateTimeField(default=timezone.now, db_index=True)


class JoinLink(models.Model):
    """Lets up to `cap` people join as annotators."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="join_links")
    issuer = models.ForeignKey(Member, models.CASCADE, related_name="+")
    nonce = models.CharField(max_length=12, unique=True)  # the link holds it with a signature
    cap = models.PositiveIntegerField()
    joined = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField()
    revoked = models.BooleanField(default=False)
    code = models.CharField(max_length=200, blank=True)  # shown to each who has finished, as is the address
    return_url = models.CharField(max_length=2000, blank=True)


class Participant(models.Model):
    """A member who came by a join link."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="participant")
    link = models.ForeignKey(JoinLink, models.CASCADE, related_name="participants")
    platform_id = models.CharField(max_length=100, blank=True)
    completed = models.DateTimeField(null=True)  # when they were first told that their work is done
