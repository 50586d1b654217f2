import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models


def spare_those_at_work(apps: Apps, _: object) -> None:
    """Whoever has signed in before has met the editor without the guide."""
    apps.get_model("accounts", "User").objects.exclude(last_login=None).update(guided=["labelling", "marking"])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_links_and_tokens"), ("corpus", "0002_release_0_2")]

    operations = [
        migrations.AddField(model_name="user", name="guided", field=models.JSONField(blank=True, default=list)),
        migrations.RunPython(code=spare_those_at_work, reverse_code=migrations.RunPython.noop),
        migrations.CreateModel(
            name="JoinLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("nonce", models.CharField(max_length=12, unique=True)),
                ("cap", models.PositiveIntegerField()),
                ("joined", models.PositiveIntegerField(default=0)),
                ("expires", models.DateTimeField()),
                ("revoked", models.BooleanField(default=False)),
                ("code", models.CharField(blank=True, max_length=200)),
                ("return_url", models.CharField(blank=True, max_length=2000)),
                (
                    "issuer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.member"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="join_links", to="corpus.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="participant",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("platform_id", models.CharField(blank=True, max_length=100)),
                ("completed", models.DateTimeField(null=True)),
                (
                    "link",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="participants", to="accounts.joinlink"
                    ),
                ),
            ],
        ),
    ]
