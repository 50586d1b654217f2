from celery import shared_task

from corpus.jobs import crews
from corpus.jobs.models import Job


@shared_task(name=crews.TASK, ignore_result=True)  # type: ignore[untyped-decorator]
def do_part(job_id: int, name: str) -> None:
    if job := Job.objects.filter(pk=job_id, state=Job.State.RUNNING).exclude(key="").only("key").first():
        crews.Parcel(job, name).work_on()
