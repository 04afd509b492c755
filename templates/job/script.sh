#!/bin/bash
#@directives@
#@settings@
#@scheduler@
#@include job/job.sh@

#@parts@
#@inherited@
begin_job
#@watched@
#@environment@
describe_node

#@work@
end_job
