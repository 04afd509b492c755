#!/bin/bash
#@directives@
#@settings@
#@scheduler@
#@include job/job.sh@
