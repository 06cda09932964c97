#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace voxelscope {

/// Bad input or a failed run. The text is a sentence for the user.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// An argument that is wrong whatever the data.
class UsageError : public Error {
public:
  using Error::Error;
};

/// A backend cannot do this job, though another may.
class Declined : public Error {
public:
  using Error::Error;
};

/// The GPU has failed for good, as after a fault in a kernel or a reset by the display's watchdog. Its
/// backends are unavailable from then on.
class GpuLost : public Error {
public:
  using Error::Error;
};

/// Results that must be identical are not.
class Mismatch : public Error {
public:
  using Error::Error;
};

/// Unwinds work whose answer nobody wants any more. It is no Error, so nothing reports it.
class Cancelled : public std::exception {
public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// What to tell the user about any exception.
std::string explain(const std::exception& failure);

/// Runs `work`, and returns why it failed, or nothing if it did not. Cancelling passes through.
std::string refusalOf(const std::function<void()>& work);

/// The system's words for the current errno.
std::string systemReason();

}  // namespace voxelscope
