from typing import Any

from django.db import migrations


def carry_over(apps: Any, _: Any) -> None:
    for policy in apps.get_model("adjudication", "Policy").objects.all():
        apps.get_model("corpus", "Project").objects.filter(pk=policy.project_id).update(majority=policy.majority)
    count = apps.get_model("workflow", "DisputeCount")
    rows = apps.get_model("adjudication", "Standing").objects.exclude(state="apart")
    fields = rows.values("review_id", "project_id", "open", "disputes")
    count.objects.bulk_create([count(revision=0, **each) for each in fields], 1000)


class Migration(migrations.Migration):
    dependencies = [("adjudication", "0001_initial"), ("workflow", "0002_release_0_2")]

    operations = [
        migrations.RunPython(code=carry_over),
        migrations.DeleteModel(name="Claim"),
        migrations.DeleteModel(name="Policy"),
        migrations.DeleteModel(name="Standing"),
    ]
