! triad N: computes a = b + 3 * c on arrays of N numbers, checks the result, and prints the time.
program triad
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  integer, parameter :: passes = 20
  real(real64), allocatable :: a(:), b(:), c(:)
  integer(int64) :: start, finish, rate
  integer :: n, pass
  character(len=32) :: argument

  call get_command_argument(1, argument)
  read (argument, *) n
  allocate (a(n), b(n), c(n))
  a = 0
  b = 1
  c = 2

  call system_clock(start, rate)
  do pass = 1, passes
    a = b + 3 * c
    b(1) = a(n) - 6 ! each pass needs the one before, so the compiler keeps them all
  end do
  call system_clock(finish)

  if (any(abs(a - 7) > 1d-9)) error stop 'the result is wrong'
  print '(a, d12.5)', ' SECONDS PER PASS =', real(finish - start, real64) / rate / passes
end program triad
