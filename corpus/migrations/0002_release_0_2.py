import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Prediction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=200)),
                ("engine", models.CharField(max_length=40)),
                ("edition", models.PositiveBigIntegerField(default=0)),
                ("learnt", models.BooleanField(default=False)),
                ("for_editor", models.PositiveBigIntegerField(null=True)),
                ("scheme_version", models.PositiveIntegerField()),
                ("uncertainty", models.FloatField(null=True)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="SchemeEdit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("change", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="annotationset", name="aside", field=models.BooleanField(db_default=False, default=False)
        ),
        migrations.AddField(
            model_name="annotationset",
            name="reopened",
            field=models.CharField(
                blank=True,
                choices=[("lead", "lead"), ("cut", "cut"), ("gate", "gate"), ("idle", "idle")],
                max_length=10,
            ),
        ),
        migrations.AddField(model_name="annotationset", name="review_label", field=models.JSONField(null=True)),
        migrations.AddField(model_name="annotationset", name="waiting", field=models.BooleanField(default=False)),
        migrations.AddField(model_name="project", name="majority", field=models.BooleanField(null=True)),
        migrations.AddField(
            model_name="project", name="pass_mark", field=models.PositiveSmallIntegerField(db_default=70, default=70)
        ),
        migrations.AddField(
            model_name="project", name="scheme_version", field=models.PositiveIntegerField(db_default=0, default=0)
        ),
        migrations.AddField(
            model_name="project", name="structure_version", field=models.PositiveIntegerField(db_default=0, default=0)
        ),
        migrations.AddField(
            model_name="project", name="weighted", field=models.BooleanField(db_default=False, default=False)
        ),
        migrations.AddField(
            model_name="project",
            name="weights_digest",
            field=models.CharField(blank=True, db_default="", max_length=10),
        ),
        migrations.AddField(model_name="review", name="language", field=models.CharField(blank=True, max_length=12)),
        migrations.AddField(
            model_name="review", name="scheme_version", field=models.PositiveIntegerField(db_default=0, default=0)
        ),
        migrations.AddField(
            model_name="review",
            name="status",
            field=models.CharField(
                blank=True,
                choices=[
                    ("gold", "gold"),
                    ("single", "single"),
                    ("trained", "trained"),
                    ("ready", "ready"),
                    ("marking", "marking"),
                    ("waiting", "waiting"),
                    ("labels", "labels"),
                    ("labelling", "labelling"),
                    ("open", "open"),
                    ("training", "training"),
                    ("new", "new"),
                    ("excluded", "excluded"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="review", name="wanted", field=models.PositiveSmallIntegerField(db_default=0, default=0)
        ),
        migrations.AddField(model_name="span", name="score", field=models.FloatField(null=True)),
        migrations.AlterField(
            model_name="annotationset",
            name="kind",
            field=models.CharField(
                choices=[
                    ("annotator", "annotator"),
                    ("gold", "gold"),
                    ("suggestion", "suggestion"),
                    ("check", "check"),
                ],
                default="annotator",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="review", index=models.Index(fields=["project", "status", "round", "id"], name="review_status")
        ),
        migrations.AddIndex(
            model_name="review", index=models.Index(fields=["project", "scheme_version"], name="review_scheme")
        ),
        migrations.AddField(
            model_name="prediction",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="predictions",
                to="corpus.project",
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="review",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="predictions",
                to="corpus.review",
            ),
        ),
        migrations.AddField(
            model_name="schemeedit",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scheme_edits",
                to="corpus.project",
            ),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(fields=["project", "model", "edition", "review"], name="prediction_model"),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.UniqueConstraint(fields=("review", "model"), name="one_prediction_a_model"),
        ),
        migrations.AddConstraint(
            model_name="schemeedit",
            constraint=models.UniqueConstraint(fields=("project", "version"), name="one_edit_a_version"),
        ),
    ]
