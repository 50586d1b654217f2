import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0002_release_0_2"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                ("by", models.CharField(blank=True, max_length=200)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("outcome", models.TextField()),
                ("review_ids", models.JSONField(default=list)),
                ("set_ids", models.JSONField(default=list)),
                ("assignments", models.JSONField(default=list)),
                ("schemes", models.JSONField(default=list)),
                ("guidelines", models.TextField(blank=True)),
                ("undone", models.DateTimeField(null=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="receipt", to="jobs.job"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="receipts", to="corpus.project"
                    ),
                ),
                ("details", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="ReplacedPredictions",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("old_id", models.BigIntegerField()),
                ("new_id", models.BigIntegerField(null=True)),
                ("scheme_version", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
                (
                    "receipt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="replaced", to="transfer.receipt"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="corpus.review"
                    ),
                ),
            ],
        ),
    ]
