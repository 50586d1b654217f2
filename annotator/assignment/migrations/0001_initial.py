from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def rename(apps: Any, schema_editor: Any) -> None:
    """A hand-out that release 0.1.0 left unfinished goes on."""
    jobs = apps.get_model("jobs", "Job").objects.filter(task="annotator.projects.tasks.deal")
    jobs.update(task="annotator.assignment.tasks.deal")


class Migration(migrations.Migration):
    initial = True

    dependencies = [("corpus", "0001_initial"), ("jobs", "0001_initial")]

    operations = [
        migrations.RunPython(code=rename),
        migrations.CreateModel(
            name="BeforeRound",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="before_round",
                        serialize=False,
                        to="corpus.review",
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("round", models.CharField(blank=True, max_length=200)),
                ("gate", models.CharField(blank=True, max_length=10)),
                ("training", models.BooleanField()),
                ("annotators", models.JSONField()),
            ],
        ),
    ]
