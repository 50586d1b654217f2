from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]

    operations = [
        migrations.AlterField(model_name="summary", name="method", field=models.CharField(max_length=32)),
        migrations.AddField(
            model_name="summary", name="label", field=models.BinaryField(default=b""), preserve_default=False
        ),
    ]
