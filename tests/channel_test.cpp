#include "support/channel.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <stdexcept>
#include <thread>

#include "kit/properties.hpp"
#include "support/parallel.hpp"

namespace sandreel::test {
namespace {

using testing::ElementsAre;

TEST(Channel, DeliversEveryItemInOrderAndTellsItsLoad) {
  check_property(20, [] {
    const int capacity = pick(1, 8);
    std::vector<int> sent(pick(0, 300));
    std::iota(sent.begin(), sent.end(), 0);
    Channel<int> channel;
    auto received = std::async(std::launch::async, [&] {
      std::vector<int> items;
      while (const std::optional<int> item = channel.pop()) items.push_back(*item);
      return items;
    });
    double highest_load = 0;
    for (const int item : sent) {
      while (channel.load() >= 1) std::this_thread::yield();
      highest_load = std::max(highest_load, channel.load());
      channel.push(item, 1.0 / capacity);
    }
    channel.close();
    RC_ASSERT(received.get() == sent);
    RC_ASSERT(highest_load < 1);
  });
}

TEST(Channel, DropsTheOldestWhenFullAndTakesNothingOnceClosed) {
  Channel<int> channel;
  EXPECT_FALSE(channel.wait(0.001));
  for (int item = 1; item <= 6; ++item) {
    channel.drop_oldest_while_full();
    channel.push(item, 0.25);
  }
  channel.close();
  channel.push(7);

  EXPECT_THAT(channel.pop_all(), ElementsAre(3, 4, 5, 6));
  EXPECT_TRUE(channel.wait(1000));
}

TEST(Parallel, CollectsInOrderOnAnyNumberOfThreads) {
  check_property(30, [] {
    const ThreadLimit limit(pick(1, 7));
    std::vector<int> expected(pick(0, 500));
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<int> items{-1};
    parallel_collect(count_of(expected), pick(1, 100), items,
                     [](int begin, int end, std::vector<int>& found) {
                       for (int k = begin; k < end; ++k) found.push_back(k);
                     });
    RC_ASSERT(items == expected);
  });
}

TEST(Parallel, AFailureOfEitherOfTwoTasksIsPassedOn) {
  for (const int threads : {1, 2}) {
    const ThreadLimit limit(threads);
    const auto fail = [] { throw std::out_of_range("failed"); };
    bool done = false;
    EXPECT_THROW(concurrently([&] { done = true; }, fail), std::out_of_range);
    EXPECT_TRUE(done);
    EXPECT_THROW(concurrently(fail, [] {}), std::out_of_range);
  }
}

}  // namespace
}  // namespace sandreel::test
