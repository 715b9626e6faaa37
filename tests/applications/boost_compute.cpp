// Runs one named group of Boost.Compute's algorithms, and succeeds if the standard library agrees.
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/random/mersenne_twister_engine.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

namespace {

namespace compute = boost::compute;
using compute::lambda::_1;
using Host = std::vector<int>;
using Device = compute::vector<int>;

template <class T>
bool same(const compute::vector<T> &device, const std::vector<T> &host)
{
    std::vector<T> copy(device.size());
    compute::copy(device.begin(), device.end(), copy.begin());
    return copy == host;
}

bool transform_and_reduce(Device &device, Host &host)
{
    compute::transform(device.begin(), device.end(), device.begin(), _1 * 3 + 1);
    std::transform(host.begin(), host.end(), host.begin(), [](int value) { return value * 3 + 1; });
    int sum = 0;
    compute::reduce(device.begin(), device.end(), &sum);
    return same(device, host) && sum == std::accumulate(host.begin(), host.end(), 0);
}

bool sort(Device &device, Host &host)
{
    compute::sort(device.begin(), device.end());
    std::sort(host.begin(), host.end());
    const bool is_sorted = same(device, host);
    device.erase(compute::unique(device.begin(), device.end()), device.end());
    host.erase(std::unique(host.begin(), host.end()), host.end());
    return is_sorted && same(device, host);
}

bool scan_and_filter(Device &device, Host &host)
{
    Device odd(device.size());
    odd.erase(compute::copy_if(device.begin(), device.end(), odd.begin(), _1 % 2 == 1), odd.end());
    compute::inclusive_scan(odd.begin(), odd.end(), odd.begin());
    host.erase(std::remove_if(host.begin(), host.end(), [](int value) { return value % 2 != 1; }),
               host.end());
    std::partial_sum(host.begin(), host.end(), host.begin());
    return same(odd, host);
}

bool search(Device &device, Host &host)
{
    const int wanted = host[host.size() / 2];
    return compute::find(device.begin(), device.end(), wanted) - device.begin() ==
               std::find(host.begin(), host.end(), wanted) - host.begin() &&
           compute::count(device.begin(), device.end(), wanted) ==
               size_t(std::count(host.begin(), host.end(), wanted)) &&
           *compute::max_element(device.begin(), device.end()) == *std::max_element(host.begin(), host.end());
}

bool random_numbers(Device &, Host &)
{
    compute::command_queue &queue = compute::system::default_queue();
    compute::vector<unsigned> device(600);
    compute::mt19937(queue).generate(device.begin(), device.end(), queue);
    std::vector<unsigned> host(device.size());
    std::generate(host.begin(), host.end(), std::mt19937());
    return same(device, host);
}

} // namespace

int main(int argc, char **argv)
{
    const std::map<std::string, bool (*)(Device &, Host &)> groups{
        {"transform_and_reduce", transform_and_reduce},
        {"sort", sort},
        {"scan_and_filter", scan_and_filter},
        {"search", search},
        {"random", random_numbers}};
    Host host(200'003);
    std::generate(host.begin(), host.end(), [engine = std::mt19937()]() mutable { return engine() % 3000; });
    Device device(host.begin(), host.end());
    return argc == 2 && groups.at(argv[1])(device, host) ? EXIT_SUCCESS : EXIT_FAILURE;
}
