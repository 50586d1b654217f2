import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_release_0_2"), ("corpus", "0002_release_0_2"), ("workflow", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="BeforeAside",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="before_aside",
                        serialize=False,
                        to="corpus.review",
                    ),
                ),
                ("withdrawn", models.JSONField(default=list)),
                ("gold", models.TextField(default="null")),
                ("stamp", models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name="Estimate",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="estimate",
                        serialize=False,
                        to="corpus.project",
                    ),
                ),
                ("structure_version", models.PositiveIntegerField()),
                ("finished", models.PositiveIntegerField(null=True)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="seen",
            name="at",
            field=models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="claim",
                        serialize=False,
                        to="corpus.review",
                    ),
                ),
                ("until", models.DateTimeField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="accounts.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DisputeCount",
            fields=[
                ("revision", models.PositiveIntegerField()),
                ("method", models.CharField(max_length=32)),
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="dispute_count",
                        serialize=False,
                        to="corpus.review",
                    ),
                ),
                ("open", models.PositiveIntegerField()),
                ("disputes", models.PositiveIntegerField()),
                ("kinds", models.TextField(default="")),
                ("confidence", models.FloatField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="dispute_counts", to="corpus.project"
                    ),
                ),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="OpenRound",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("per_review", models.PositiveSmallIntegerField()),
                ("quota", models.PositiveIntegerField(null=True)),
                ("idle_minutes", models.PositiveIntegerField()),
                ("checks", models.PositiveSmallIntegerField(default=0)),
                ("trained", models.BooleanField(default=False)),
                ("closed", models.BooleanField(default=False)),
                ("check_reviews", models.ManyToManyField(related_name="check_in", to="corpus.review")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="open_rounds",
                        to="corpus.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Take",
            fields=[
                (
                    "set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="take",
                        serialize=False,
                        to="corpus.annotationset",
                    ),
                ),
                ("due", models.DateTimeField(db_index=True, null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="takes", to="accounts.member"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="takes", to="workflow.openround"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="openround",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="open_round_name"),
        ),
    ]
