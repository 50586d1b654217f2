from corpus.jobs import broker, crews
from corpus.jobs.models import Job


def do_part(job_id: int, name: str) -> None:
    if job := Job.objects.filter(pk=job_id, state=Job.State.RUNNING).exclude(key="").only("key").first():
        crews.Parcel(job, name).work_on()


broker.registered(do_part, crews.TASK)
