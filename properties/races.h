// Laws about two threads that race.
#pragma once

#include "properties/trial.h"

namespace objcfuzz {

void RacingSetsEndAsOneOrder(Trial& trial);
void RacingSetsOfTwoKeysBothStay(Trial& trial);
void RacingExchangesEndAsOneOrder(Trial& trial);
void RacedWeakReferenceEndsAsNil(Trial& trial);

}  // namespace objcfuzz
