import hashlib
from typing import Any

import django.db.models.deletion
import msgspec
from django.db import migrations, models


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


def split_variants(apps: Any, _: Any) -> None:
    """A variant was a digest of the method too. A report on the present scheme must go on opening its cells."""
    reports = apps.get_model("agreement", "KeptReport").objects
    rows = reports.values_list("pk", "variant", "settings_data", "project__scheme_json")
    for pk, variant, settings, scheme in list(rows):
        chosen = settings["population"], sorted(set(settings["annotators"]))
        method = "2.0" if variant == _digest(2, scheme, *chosen) else ""
        reports.filter(pk=pk).update(variant=_digest(*chosen), method=method)


class Migration(migrations.Migration):
    dependencies = [("agreement", "0002_columns_by_review"), ("corpus", "0002_release_0_2")]

    operations = [
        migrations.AlterModelTable(name="snapshot", table="agreement_snapshot"),
        migrations.RenameModel(old_name="Snapshot", new_name="KeptReport"),
        migrations.RemoveConstraint(model_name="column", name="one_column_a_number"),
        migrations.RenameField(model_name="column", old_name="snapshot", new_name="report"),
        migrations.AddConstraint(
            model_name="column",
            constraint=models.UniqueConstraint(fields=("report", "number"), name="one_column_a_number"),
        ),
        migrations.AddField(
            model_name="keptreport",
            name="method",
            field=models.CharField(default="", max_length=32),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="keptreport", name="fingerprints_data", field=models.BinaryField(default=b"\x80")
        ),
        migrations.AddField(model_name="keptreport", name="checked_data", field=models.BinaryField(default=b"\x80")),
        # The next report counts the reviews again.
        migrations.DeleteModel(name="StoredCounts"),
        migrations.CreateModel(
            name="StoredCounts",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                ("method", models.CharField(max_length=32)),
                ("variant", models.CharField(max_length=32)),
                ("fingerprint", models.BigIntegerField()),
                ("data", models.BinaryField()),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="agreement_counts", to="corpus.review"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("variant", "review"), name="one_count_a_variant")]
            },
        ),
        migrations.RunPython(code=split_variants),
    ]
