from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def keep_choices_and_scores(apps: Any, schema_editor: Any) -> None:
    """The model itself is made anew when suggestions are next asked for."""
    training = apps.get_model("suggestions", "Training")
    for row in apps.get_model("suggestions", "Suggester").objects.defer("learnt"):
        if row.encoder:
            row.engine = "encoder"
            row.save(update_fields=["engine"])
        if row.trained:
            training.objects.create(
                project_id=row.project_id,
                engine="builtin",
                model="suggester",
                trained=row.trained,
                finished=row.finished,
                reviews=row.reviews,
                scores=row.scores,
            )
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


class Migration(migrations.Migration):
    dependencies = [("corpus", "0002_release_0_2"), ("jobs", "0001_initial"), ("suggestions", "0002_encoder")]

    operations = [
        migrations.AddField(
            model_name="suggester", name="engine", field=models.CharField(default="builtin", max_length=40)
        ),
        migrations.AddField(
            model_name="suggester", name="model", field=models.CharField(blank=True, default="", max_length=200)
        ),
        migrations.CreateModel(
            name="Training",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("engine", models.CharField(max_length=40)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("trained", models.DateTimeField()),
                ("structure_version", models.PositiveIntegerField(null=True)),
                ("finished", models.PositiveIntegerField(default=0)),
                ("reviews", models.PositiveIntegerField(default=0)),
                ("review_ids", models.JSONField(default=list)),
                ("texts", models.JSONField(default=list)),
                ("scores", models.JSONField(null=True)),
                ("problem", models.TextField(blank=True)),
                (
                    "file",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.storedfile"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trainings", to="corpus.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Offering",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=200)),
                ("offered", models.JSONField(default=dict)),
                ("superseded", models.JSONField(default=list)),
                ("counted", models.BigIntegerField(null=True)),
                ("accepted", models.PositiveIntegerField(default=0)),
                ("changed", models.PositiveIntegerField(default=0)),
                ("ignored", models.PositiveIntegerField(default=0)),
                (
                    "set",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="offerings",
                        to="corpus.annotationset",
                    ),
                ),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("set", "model"), name="one_offering_a_model")]},
        ),
        migrations.RunPython(code=keep_choices_and_scores),
        migrations.RemoveField(model_name="suggester", name="encoder"),
        migrations.RemoveField(model_name="suggester", name="encoder_problem"),
        migrations.RemoveField(model_name="suggester", name="finished"),
        migrations.RemoveField(model_name="suggester", name="learnt"),
        migrations.RemoveField(model_name="suggester", name="reviews"),
        migrations.RemoveField(model_name="suggester", name="scheme_json"),
        migrations.RemoveField(model_name="suggester", name="scores"),
        migrations.RemoveField(model_name="suggester", name="trained"),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpus.project",
                    ),
                ),
                ("destination", models.TextField()),
                ("by", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("outcome", models.TextField()),
                ("faulty", models.BooleanField()),
                ("received", models.DateTimeField(auto_now=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="corpus.project",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.review"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "digest"), name="one_reply_a_question")]
            },
        ),
        migrations.CreateModel(
            name="Spending",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("destination", models.TextField()),
                ("requests", models.BigIntegerField(default=0)),
                ("sent", models.BigIntegerField(default=0)),
                ("received", models.BigIntegerField(default=0)),
                ("misfits", models.BigIntegerField(default=0)),
                ("failures", models.BigIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spendings",
                        to="corpus.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "destination"), name="one_spending_a_destination")
                ]
            },
        ),
    ]
