import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0002_release_0_2"),
    ]

    operations = [
        migrations.CreateModel(
            name="PredictedEvaluations",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                ("method", models.CharField(max_length=32)),
                ("model", models.CharField(max_length=200)),
                ("edition", models.PositiveBigIntegerField()),
                ("targets", models.BinaryField()),
                ("categories", models.BinaryField()),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.review",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("review", "model"), name="one_evaluation_row_a_model")],
            },
        ),
    ]
